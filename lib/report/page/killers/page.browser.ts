// Copies and downloads the scenarios that a search found.
const files = new Map(
  JSON.parse(document.getElementById('found')?.textContent ?? '[]') as [string, string][],
);

function download(name: string): void {
  const href = URL.createObjectURL(new Blob([files.get(name) ?? ''], { type: 'application/jsonl' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

/** Not by `navigator.clipboard`, which a page from a Node-RED on plain HTTP does not have. */
function copy(name: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', files.get(name) ?? '');
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}

document.addEventListener('click', ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const status = target.parentElement?.querySelector('[role=status]');
  if (target.dataset.download) download(target.dataset.download);
  if (target.dataset.copy && status)
    status.textContent = copy(target.dataset.copy)
      ? 'Copied'
      : 'The browser would not copy it; download it instead';
});
export {};
