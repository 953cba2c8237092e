"""The names that the chain answers with."""

UNKNOWN = "unknown"
NO_ACTION = "none"

# SitPAA's S1 to S5 and D1 to D4.
POSTURES = ("upright", "leaning_forward", "leaning_back", "lying_on_desk", "holding_head")
LEANS = ("lean_forward", "lean_back")
ACTIONS = (*LEANS, "hang_head", "raise_head")
OTHER_MOVEMENT = "other"

SEATED, NOBODY, FAR, ASIDE, NOT_SEATED = PRESENCES = (
    "seated",
    "nobody is there",
    "the person is out of range",
    "the person is off to the side",
    "the person is not sitting still",
)
