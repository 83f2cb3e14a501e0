import { Check, ChevronDown } from "lucide-preact";
import { useRef } from "preact/hooks";
import { type Command, shownKeys } from "./commands";
import type { Icon } from "./controls";
import { moveFocus } from "./focus";

interface MenuProps {
  label: string;
  icon?: Icon;
  look?: "plain" | "primary" | "quiet";
  /** A null is a dividing line. */
  items: (Command | null)[];
}

export function Menu({ label, icon: Glyph, look = "quiet", items }: MenuProps) {
  const menu = useRef<HTMLDivElement>(null);

  function open(button: HTMLElement): void {
    if (!menu.current) return;
    const { left, top, bottom } = button.getBoundingClientRect();
    menu.current.showPopover();
    const { offsetWidth: width, offsetHeight: height, style } = menu.current;
    style.left = `${Math.min(left, innerWidth - width - 8)}px`;
    style.top = `${bottom + height + 8 > innerHeight ? Math.max(top - height - 4, 0) : bottom + 4}px`;
    menu.current.querySelector<HTMLElement>("button:enabled")?.focus();
  }

  return (
    <>
      <button
        type="button"
        class={`button ${look}`}
        aria-haspopup="menu"
        onClick={(event) => open(event.currentTarget)}
      >
        {Glyph && <Glyph />}
        {label}
        <ChevronDown opacity={0.6} />
      </button>
      <div
        ref={menu}
        class="menu"
        role="menu"
        aria-label={label}
        popover="auto"
        onKeyDown={(event) => moveFocus(event)}
      >
        {items.map((item, index) =>
          item ? (
            <button
              type="button"
              class="item"
              key={item.label}
              {...(item.checked ? { role: "menuitemcheckbox", "aria-checked": item.checked() } : { role: "menuitem" })}
              disabled={item.enabled?.() === false}
              onClick={() => {
                if (!item.checked) menu.current?.hidePopover();
                item.run();
              }}
            >
              {item.checked && <Check class="tick" />}
              {item.label}
              {item.keys && (
                <span class="end faint" aria-hidden>
                  {shownKeys(item.keys)}
                </span>
              )}
            </button>
          ) : (
            <hr key={index} />
          ),
        )}
      </div>
    </>
  );
}
