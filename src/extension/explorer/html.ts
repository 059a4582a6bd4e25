import { randomUUID } from 'node:crypto';

/** The page's frame. It holds no process text: the script adds that, and the policy lets it add no markup. */
export function pageHtml({ script, style }: { script: string; style: string }): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Process Explorer</title>
    <link rel="stylesheet" nonce="${nonce}" href="${style}">
  </head>
  <body>
    <header>
      <input id="filter" type="text" aria-label="Filter" placeholder="Filter by name, folder or :port" spellcheck="false">
      <label><input id="grouped" type="checkbox"> Group by session</label>
      <span id="count"></span>
    </header>
    <p id="problem" role="alert"></p>
    <div id="grid" role="treegrid" aria-label="Sessions and processes" aria-multiselectable="true" tabindex="0">
      <div id="head" role="row" aria-rowindex="1"></div>
      <div id="rows" role="rowgroup"></div>
    </div>
    <p id="empty">Looking for processes…</p>
    <footer>
      <div id="actions" role="group" aria-label="Actions"></div>
      <div id="details" role="region" aria-label="Details" tabindex="0"></div>
      <figure id="trend"></figure>
    </footer>
    <div id="announcement" role="status"></div>
    <script nonce="${nonce}" src="${script}"></script>
  </body>
</html>`;
}
