// The life of the form that is open. Each node's script has a copy of this module, so a form over another is apart.
type FormEvent = 'resize' | 'save' | 'close';
type Listener = (height: number) => void;

const TYPING_PAUSE_MS = 300;
let listeners: Record<FormEvent, Listener[]> | undefined;

export const isEditing = (): boolean => listeners !== undefined;

export function openForm(): void {
  listeners = { resize: [], save: [], close: [] };
}

/** Until the form closes. `close` comes however that happens, and after `save`. */
export function onForm(event: FormEvent, listener: Listener): void {
  listeners?.[event].push(listener);
}

export function tellForm(event: FormEvent, height = 0): void {
  for (const listener of listeners?.[event] ?? []) listener(height);
  if (event === 'close') listeners = undefined;
}

/** Gives a function to call at each edit. `work` is done once they pause, if the form is still open. */
export function afterTyping(work: () => void): () => void {
  let pause: number | undefined;
  onForm('close', () => clearTimeout(pause));
  return () => {
    clearTimeout(pause);
    pause = window.setTimeout(work, TYPING_PAUSE_MS);
  };
}

/** Asks one of the routes of a node's type about settings that are not deployed yet. */
export function postJson(route: string, body: object, options: JQuery.AjaxSettings): JQuery.jqXHR {
  return $.ajax(route, {
    method: 'POST',
    contentType: 'application/json',
    data: JSON.stringify(body),
    ...options,
  });
}
