import { computed, signal } from "@preact/signals";
import { remembered } from "../documents/memory";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => (systemIsDark.value = system.matches));

const chosen = remembered<"light" | "dark" | "">("theme", "");
chosen.subscribe((theme) => (document.documentElement.style.colorScheme = theme));

export const isDark = computed(() => (chosen.value ? chosen.value === "dark" : systemIsDark.value));

/** Going back to the system's theme follows the system again. */
export function toggleTheme(): void {
  chosen.value = isDark.value !== systemIsDark.value ? "" : isDark.value ? "light" : "dark";
}
