"""Everything that the screen itself says to a visitor."""

BACK = "Back"
BACK_TO_STORY = "Back to the story"
BAG = "Bag"
BAG_EMPTY = "Nothing here yet. Cards that you collect will wait for you in your Bag."
BAG_RESTING = "You can look, but this is not the moment to play a card."
BEGIN_AGAIN = "Begin again"
CHOOSE = "Choose"
CHOOSE_STORY = "Choose a story"
CLOSE = "Close"
DONE = "Done"
FOUND = "You found"
FROM_BAG = "From your Bag"
HINT = "Hint"
KEEP_READING = "Keep reading"
LISTENING = "Listening"
MORE = "More"
MORE_HELP = "Tell me more"
NOT_NOW = "Not now"
OWN_WORDS = "Or use your own words…"
PLAY = "Play"
PLAY_THESE = "Play these"
PUT_BACK = "Put back"
PUT_ONE_BACK = "Put one back first"
READ_AGAIN = "Read again"
RESUMED = "Carrying on where you left off"
SPACE = "space"
SPEAK = "Speak"
START_OVER = "Start over"
START_OVER_ASK = "Start over?"
START_OVER_WARNING = "The story goes back to its beginning, and your Bag is emptied."
TAKE = "Take"
TAKE_NONE = "Take none"
TAKE_THESE = "Take these"
THE_END = "The End"
TO_THE_TOP = "To the top"
TURN_OVER = "Turn over"
TYPE_ANSWER = "Type your answer…"
WAITING = "The story is waiting…"

AWAITING_SCAN = "Show a code to the scanner"
AWAITING_TAG = "Tap a tag on the reader"
AWAITING_SPEECH = "Say it out loud"
AWAITING_TALK = "Press Speak, then say it"
AWAITING_PLACE = "Walk on to the next place"
AWAITING_TIME = "Wait a little…"

NO_MATCH = "That did nothing… yet"
FENCED = "Now is not the moment"
BUSY = "Finish this card first"


def cards_left(remaining: int, size: int) -> str:
    return f"{remaining} of {size} left"


def time_left(seconds: int) -> str:
    return f"{seconds} s" if seconds < 60 else f"{seconds // 60}:{seconds % 60:02}"


def how_many(least: int, most: int) -> str:
    if most == 1:
        return "Choose a card" if least else "Choose a card, or none"
    return f"Choose {most} cards" if least == most else f"Choose up to {most} cards"
