"""From the bytes of a web result to its title, text, images and links, and a copy that is safe to show."""
