"""The stages between a recording and its evidence. coach.ear is their one entrance."""
