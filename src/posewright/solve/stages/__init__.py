"""The stages that `solve.pipeline` runs on a MotionPlan, whatever its source."""
