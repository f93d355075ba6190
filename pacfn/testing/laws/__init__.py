"""The laws of learning: what each says, and how one dataset is judged by it."""
