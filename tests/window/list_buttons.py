"""Prints the name of each button that the accessibility bus knows of, as a screen reader would find them."""

import pyatspi  # type: ignore[import]

BUTTON_ROLES = (pyatspi.ROLE_PUSH_BUTTON, pyatspi.ROLE_TOGGLE_BUTTON)

for application in pyatspi.Registry.getDesktop(0):
    for button in pyatspi.findAllDescendants(application, lambda part: part.getRole() in BUTTON_ROLES):
        print(button.name)
