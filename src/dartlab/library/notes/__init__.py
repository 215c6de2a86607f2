"""Knowledge that builds up without transcripts: notes on companies, and playbook tips."""
