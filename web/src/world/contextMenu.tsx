/** A menu at the pointer, or under a button. It may have menus inside it. */

import { useSignal } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Command, shownKeys } from "../ui/commands";
import { moveFocus } from "../ui/focus";

/** A null is a dividing line. */
export type Choice = Command | { label: string; choices: Choice[] } | null;

/** `flipped` is where its right edge goes if there is no room to the right, or if the menu before it went left. */
type Place = { left: number; top: number; flipped?: number; leftwards?: boolean };

export function showMenu(event: MouseEvent, choices: Choice[]): void {
  event.preventDefault();
  event.stopPropagation();
  const { left, bottom } = (event.currentTarget as Element).getBoundingClientRect();
  const place = event.type === "contextmenu" ? { left: event.clientX, top: event.clientY } : { left, top: bottom + 4 };
  const host = document.body.appendChild(document.createElement("div"));
  const focused = document.activeElement as HTMLElement | null;
  const done = new AbortController();
  const close = () => {
    done.abort();
    render(null, host);
    host.remove();
    focused?.focus();
  };
  // The browser's own dismissal would take the release of the right button for a click outside.
  const options = { signal: done.signal, capture: true };
  addEventListener("pointerdown", ({ target }) => host.contains(target as Element) || close(), options);
  addEventListener("blur", close, done);
  render(<List {...{ choices, place, close }} />, host);
}

function List(props: { choices: Choice[]; place: Place; close(): void; back?(): void }) {
  const { choices, place, close, back } = props;
  const menu = useRef<HTMLDivElement>(null);
  const inner = useSignal<{ choices: Choice[]; place: Place; opener: HTMLElement } | null>(null);

  useLayoutEffect(() => {
    if (!menu.current) return;
    menu.current.showPopover();
    const { offsetWidth: width, offsetHeight: height, style } = menu.current;
    const fits = !place.leftwards && place.left + width < innerWidth;
    style.left = `${Math.max(fits ? place.left : (place.flipped ?? innerWidth - 8) - width, 0)}px`;
    style.top = `${Math.max(Math.min(place.top, innerHeight - height - 8), 0)}px`;
    menu.current.querySelector<HTMLElement>("button:enabled")?.focus();
  }, [place]);

  function enter(choice: NonNullable<Choice>, opener: HTMLElement): void {
    if (inner.value?.opener === opener) return;
    const { left, right, top } = opener.getBoundingClientRect();
    const beside = {
      left: right + 4,
      top: top - 5,
      flipped: left - 4,
      leftwards: place.flipped !== undefined && left < place.left,
    };
    inner.value = "choices" in choice ? { choices: choice.choices, place: beside, opener } : null;
  }

  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    moveFocus(event);
    if (event.key === "ArrowRight" && (event.target as Element).ariaHasPopup) (event.target as HTMLElement).click();
    else if (event.key === "ArrowLeft") back?.();
    else if (event.key === "Escape" || event.key === "Tab") close();
  }

  const leave = () => {
    inner.value?.opener.focus();
    inner.value = null;
  };
  return (
    <>
      <div
        ref={menu}
        class="menu context"
        role="menu"
        popover="manual"
        onKeyDown={onKeyDown}
        onContextMenu={(event) => event.preventDefault()}
      >
        {choices.map((choice, index) =>
          choice ? (
            <button
              type="button"
              class="item"
              role="menuitem"
              key={choice.label}
              aria-haspopup={"choices" in choice ? "menu" : undefined}
              disabled={"run" in choice && choice.enabled?.() === false}
              onPointerEnter={(event) => enter(choice, event.currentTarget)}
              onClick={(event) => {
                if ("choices" in choice) return enter(choice, event.currentTarget);
                close();
                choice.run();
              }}
            >
              <span class="clipped grow">{choice.label}</span>
              {"choices" in choice && <ChevronRight />}
              {"keys" in choice && choice.keys && (
                <span class="end faint" aria-hidden>
                  {shownKeys(choice.keys)}
                </span>
              )}
            </button>
          ) : (
            <hr key={index} />
          ),
        )}
      </div>
      {inner.value && <List choices={inner.value.choices} place={inner.value.place} close={close} back={leave} />}
    </>
  );
}
