"""The pages. A module here joins the window by naming its page class PAGE."""
