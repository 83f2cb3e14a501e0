"""Each kind of source as a MotionPlan, and the solved plan as what its caller needs."""
