export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A message with a capital letter, unless it starts with a name such as `hero.glb`. */
export function sentence(message: string): string {
  return /^[a-z]+:? /.test(message) ? capitalised(message) : message;
}

/** "Left knee" for `knee_left`, and "Star jump" for `star-jump`. */
export function spoken(name: string): string {
  return capitalised(name.replace(/^(.*)_(left|right)$/, "$2 $1").replace(/[_-]/g, " "));
}
