"""A folder that keeps a task's tables, settings, prepared state and answers, and the jobs that work on it."""
