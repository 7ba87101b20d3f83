"""What the page network's outputs mean. It scores cells of 2 by 2 pixels of a picture whose paper is 0 and ink 1."""

CELL = 2  # pixels
GRID = 8  # pixels: the picture's sides are multiples of this
SIGHT = 6 * GRID  # pixels: about as far as the network sees
GRAIN = 0.2  # what is fainter than this is bare paper
BLANK = -12.0  # the logits of writing and of a centre, where there is only that
LETTER_HEIGHT = 13.0  # pixels: the height of an alef or an l at which the network works best
CENTRE_RISE = 0.22  # letter heights from the baseline up to the line's centre

WRITING = slice(0, 4)  # for each pixel of the cell, in rows: the logit that it is handwriting, and no ruling or dirt
CENTRE = 4  # the logit that a line's centre runs through the cell
SIZE = 5  # the logarithm of the letter height over LETTER_HEIGHT
OFFSETS = slice(6, 16)  # logits for how far below the cell the centre of its own line is
OFFSET_STEP = 7.0  # pixels between those; the middle lies at 0
OFFSET_COUNT = OFFSETS.stop - OFFSETS.start
CHANNELS = OFFSETS.stop
