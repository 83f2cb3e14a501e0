/** This run's token. It comes in the printed address, and is kept where only this origin can read it. */

const KEY = "posewright:token";

const address = new URL(location.href);
const given = address.searchParams.get("token");
if (given) {
  localStorage.setItem(KEY, given);
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

/** When the printed address is opened in another tab. */
export function onNewToken(listener: () => void): void {
  addEventListener("storage", ({ key }) => key === KEY && listener());
}

/** Read afresh each time, so that a tab from an earlier run works again once the new address is opened. */
export function token(): string {
  return localStorage.getItem(KEY) ?? "";
}
