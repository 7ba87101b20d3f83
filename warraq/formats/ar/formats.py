DECIMAL_SEPARATOR = "."  # Django's is a comma, which most Arab countries would read as a mark of thousands
THOUSAND_SEPARATOR = ","
