"""Documents, gaits, clips and gaps to what a body is asked to do; and clips back to documents."""
