"""An exercise programme: its file, and the handout and the page that a patient is given."""
