/** The sizes of a card's text that are tried, in rem. Below the last, it cannot be read across a room. */
const SCALES = [1.8, 1.6, 1.45, 1.3, 1.2, 1.1, 1, 0.94, 0.88, 0.82, 0.76, 0.7];
/** The narrowest card, in its own text size. */
const LEAST_WIDTH = 24;

/** A phone scrolls, so everything fits. */
const isScrolling = () => matchMedia("(width < 40rem)").matches;

/**
 * Gives a grid of cards the largest text at which all of them fit whole, and tells how many are shown. Where they
 * do not fit at the smallest, the last ones are hidden. Only the browser knows how text wraps, so this measures.
 */
export function fitCards(grid: HTMLElement): number {
  const cards = [...grid.children].filter((child) => child instanceof HTMLElement);
  for (const card of cards) card.hidden = false;
  grid.removeAttribute("style");
  if (isScrolling()) return cards.length;

  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const overflows = () => grid.scrollHeight > grid.clientHeight;
  for (const scale of SCALES) {
    const most = Math.max(1, Math.floor(grid.clientWidth / (LEAST_WIDTH * scale * rem)));
    grid.style.fontSize = `${scale}rem`;
    for (let columns = 1; columns <= Math.min(most, cards.length); columns++) {
      grid.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
      if (!overflows()) return cards.length;
    }
  }
  const beyond = cards.slice(1).filter((card) => card.offsetTop + card.offsetHeight > grid.clientHeight);
  for (const card of beyond) card.hidden = true;
  return cards.length - beyond.length;
}
