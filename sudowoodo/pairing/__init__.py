"""From vectors to decisions about pairs: candidates, labels, the pair model, questions and clusters."""
