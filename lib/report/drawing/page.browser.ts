// The address belongs to the viewer, so the drawing's links are followed by hand.
const all = (selector: string): HTMLElement[] => Array.from(document.querySelectorAll<HTMLElement>(selector));

function showSheet(id: string): void {
  if (!document.getElementById(id)) return;
  for (const sheet of all('#drawing .sheet')) sheet.hidden = sheet.id !== id;
  for (const tab of all('#drawing nav button'))
    tab.setAttribute('aria-pressed', String(tab.getAttribute('aria-controls') === id));
}

function showList(id: string): void {
  const list = document.getElementById(id);
  // In a large report the list may be folded away, or still packed. Its id starts with its section's.
  const fold = document.querySelector<HTMLDetailsElement>(`#${id.split('-')[0]} > .fold`);
  if (fold && (!list || fold.contains(list))) fold.open = true;
  if (!(list instanceof HTMLDetailsElement))
    return fold?.addEventListener('unpacked', () => showList(id), { once: true });
  for (const other of all('details.chosen')) other.classList.remove('chosen');
  list.classList.add('chosen');
  list.open = true;
  list.scrollIntoView();
  list.querySelector('summary')?.focus({ preventScroll: true });
}

document.getElementById('drawing')?.addEventListener('click', (event) => {
  const control = (event.target as Element).closest('a, button');
  if (!control) return;
  event.preventDefault();
  const id = control.getAttribute('aria-controls') ?? control.getAttribute('href')?.slice(1) ?? '';
  if (control.matches('.badge')) showList(id);
  else showSheet(id);
});
export {};
