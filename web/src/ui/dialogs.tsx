/** Modal dialogs, each asked for as a promise. Escape gives `undefined`. */

import { type ComponentChildren, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Field } from "./controls";

export function showDialog<T>(content: (close: (answer?: T) => void) => ComponentChildren): Promise<T | undefined> {
  const host = document.body.appendChild(document.createElement("div"));
  return new Promise((resolve) => {
    const close = (answer?: T) => {
      host.querySelector("dialog")?.close(); // Which gives the focus back
      render(null, host);
      host.remove();
      resolve(answer);
    };
    render(content(close), host);
  });
}

interface DialogProps {
  title: string;
  close(): void;
  onSubmit?(): unknown;
  actions?: ComponentChildren;
  wide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, close, onSubmit, actions, wide, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLInputElement>("input[autofocus]")?.select();
    if (!dialog.current?.querySelector("input")) dialog.current?.querySelector<HTMLElement>(".primary")?.focus();
  }, []);
  return (
    <dialog ref={dialog} class={wide ? "wide" : ""} aria-label={title} onCancel={() => close()}>
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit?.();
        }}
      >
        <h1>{title}</h1>
        <div class="stack content">{children}</div>
        <footer>{actions ?? <Button label="Close" onClick={() => close()} />}</footer>
      </form>
    </dialog>
  );
}

/** The last choice is the default. Cancel is always offered. */
export function ask<const T extends string>(title: string, message: string, choices: T[]): Promise<T | undefined> {
  return showDialog<T>((close) => (
    <Dialog
      title={title}
      close={close}
      actions={[
        <Button key="" label="Cancel" onClick={() => close()} />,
        ...choices.map((choice) => (
          <Button
            key={choice}
            label={choice}
            look={choice === choices.at(-1) ? "primary" : "plain"}
            onClick={() => close(choice)}
          />
        )),
      ]}
    >
      <p>{message}</p>
    </Dialog>
  ));
}

export function askText(asked: { title: string; label: string; action: string; value?: string; note?: string }) {
  let text = asked.value ?? "";
  return showDialog<string>((close) => (
    <Dialog
      title={asked.title}
      close={close}
      onSubmit={() => text.trim() && close(text.trim())}
      actions={
        <>
          <Button label="Cancel" onClick={() => close()} />
          <Button label={asked.action} look="primary" submits />
        </>
      }
    >
      <Field label={asked.label}>
        <input
          type="text"
          autofocus
          spellcheck={false}
          value={text}
          onInput={(event) => (text = event.currentTarget.value)}
        />
      </Field>
      {asked.note && <p class="note">{asked.note}</p>}
    </Dialog>
  ));
}
