"""The Lesson panel and the views of its figures."""
