// Turns the cells of an emulated terminal into a PNG.
import { Resvg } from '@resvg/resvg-js';

// Each palette is black, red, green, yellow, blue, magenta, cyan and white.
const THEMES = {
  dark: {
    background: '#16181d',
    foreground: '#d7dae0',
    palette: ['#16181d', '#f2777f', '#8fcf7a', '#e5c07b', '#6cb2f5', '#c792ea', '#56c8d0', '#d7dae0'],
  },
  light: {
    background: '#ffffff',
    foreground: '#24292f',
    palette: ['#24292f', '#cf222e', '#1a7f37', '#9a6700', '#0969da', '#8250df', '#1b7c83', '#6e7781'],
  },
};
const FONTS = 'JetBrains Mono, Menlo, Consolas, DejaVu Sans Mono, monospace';
const [WIDTH, HEIGHT, MARGIN] = [9, 20, 16];
// Terminals draw these themselves, so that they join from cell to cell. Paths start at the cell's centre.
const [X, Y] = [WIDTH / 2, HEIGHT / 2];
const LINES = {
  '─': [`m${-X} 0h${WIDTH}`, 1],
  '━': [`m${-X} 0h${WIDTH}`, 3],
  '│': [`m0 ${-Y}v${HEIGHT}`, 1],
  '┃': [`m0 ${-Y}v${HEIGHT}`, 3],
  '▌': [`m${-X / 2} ${-Y}v${HEIGHT}`, X],
  '╭': [`m${X} 0q${-X} 0 ${-X} ${X}v${Y - X}`, 1],
  '╮': [`m${-X} 0q${X} 0 ${X} ${X}v${Y - X}`, 1],
  '╰': [`m${X} 0q${-X} 0 ${-X} ${-X}v${X - Y}`, 1],
  '╯': [`m${-X} 0q${X} 0 ${X} ${-X}v${X - Y}`, 1],
};

export function pictureOf(xterm, { theme = 'dark', zoom = 2 } = {}) {
  const { active } = xterm.buffer;
  const cells = Array.from({ length: xterm.rows * xterm.cols }, (_, index) => {
    const [x, y] = [index % xterm.cols, Math.floor(index / xterm.cols)];
    return drawCell(
      active.getLine(active.baseY + y).getCell(x),
      MARGIN + x * WIDTH,
      MARGIN + y * HEIGHT,
      THEMES[theme],
    );
  });
  const size = `width="${xterm.cols * WIDTH + 2 * MARGIN}" height="${xterm.rows * HEIGHT + 2 * MARGIN}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${FONTS}" font-size="15">
    <rect ${size} rx="10" fill="${THEMES[theme].background}"/>${cells.join('')}</svg>`;
  return new Resvg(svg, { fitTo: { mode: 'zoom', value: zoom } }).render().asPng();
}

function drawCell(cell, x, y, { background, foreground, palette }) {
  const own = cell.isFgPalette() ? palette[cell.getFgColor() % 8] : foreground;
  const ink = cell.isInverse() ? background : own;
  const width = cell.getWidth() * WIDTH;
  const ground = cell.isInverse()
    ? `<rect x="${x}" y="${y}" width="${width}" height="${HEIGHT}" fill="${own}" shape-rendering="crispEdges"/>`
    : '';
  const letter = cell.getChars();
  if (letter.trim() === '') return ground;
  const faint = cell.isDim() ? 0.58 : 1;
  const [path, stroke] = LINES[letter] ?? [];
  if (path) {
    return `${ground}<path d="M${x + X} ${y + Y}${path}" fill="none" stroke="${ink}" stroke-width="${stroke}" stroke-opacity="${faint}"/>`;
  }
  const style = [
    cell.isBold() && 'font-weight="bold"',
    cell.isItalic() && 'font-style="italic"',
    cell.isStrikethrough() && 'text-decoration="line-through"',
  ].filter(Boolean);
  const text = Array.from(letter, (one) => `&#${one.codePointAt(0)};`).join('');
  return `${ground}<text x="${x + width / 2}" y="${y + 15}" text-anchor="middle" fill="${ink}" fill-opacity="${faint}" ${style.join(' ')}>${text}</text>`;
}
