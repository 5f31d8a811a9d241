import { createHash } from 'node:crypto';
import { Html, html } from '../html';
import { PAGE_STYLE } from './page-style';

export interface Page {
  title: string;
  body: Html;
  /** Added to the base style. Like `script`, our own constants: neither is escaped. */
  styles?: string[];
  script?: string;
  /** Lets the script call the server that the page came from. */
  live?: boolean;
}

function allow(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}

/** A whole page in one file. Only its own style and script may run, so `style="…"` attributes do nothing. */
export function renderPage({ title, body, styles = [], script, live = false }: Page): string {
  const style = [PAGE_STYLE, ...styles].join('');
  const policy = [
    "default-src 'none'",
    `style-src ${allow(style)}`,
    `script-src ${script ? allow(script) : "'none'"}`,
    `connect-src ${live ? "'self'" : "'none'"}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');

  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:," />
        <title>${title}</title>
        ${new Html(`<style>${style}</style>`)}
      </head>
      <body>
        ${body} ${script && new Html(`<script>${script}</script>`)}
      </body>
    </html>`.markup;
}
