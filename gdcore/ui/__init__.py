"""Controls, figures, the player, wording, exports and translations."""
