import posewright as pw


class LeaningBehavior(pw.Behavior):
    sequences = ("Lean", "Leave")
    holds = ("Lean",)
    leaning = False

    def on_enter(self, interaction: pw.Interaction) -> None:
        interaction.play("Lean")

    def on_done(self, interaction: pw.Interaction, name: str) -> None:
        if name == "Lean":
            self.leaning = True
            interaction.hold()

    def on_press(self, interaction: pw.Interaction) -> None:
        if self.leaning:
            self.leaning = False
            interaction.play("Leave")
