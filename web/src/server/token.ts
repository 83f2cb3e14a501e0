/** This run's token. It comes in the printed address, and is kept where only this origin can read it. */

const KEY = "posewright:token";

const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem(KEY, given);
  history.replaceState(null, "", location.pathname + location.hash);
}

/** Read afresh each time, so that a tab from an earlier run works again once the new address is opened. */
export function token(): string {
  return localStorage.getItem(KEY) ?? "";
}
