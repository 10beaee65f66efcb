// The dialog in which one of many clips is found by its name.
import { dialog, h, showOnce } from '../ui/dom.js';
import { Tree } from '../ui/tree.js';
import type { Track } from './tracks.js';

/** Enter in the search box takes the first clip that fits, and the down arrow goes to the list. */
export function findClip(tracks: Track[], onChoose: (track: Track) => void): void {
  let found = tracks;
  const choose = (track: Track | undefined): void => {
    if (!track) return;
    element.close();
    onChoose(track);
  };
  const tree = new Tree<Track>({
    label: 'Clips',
    className: 'clips',
    rowHeight: 28,
    childrenOf: () => undefined,
    render: ({ label }) => [h('span', 'name', label)],
    onSelect: (track, isPassing) => isPassing || choose(track),
  });
  const count = h('p', { className: 'note', role: 'status' });
  const search = h('input', { type: 'search', placeholder: 'Search', ariaLabel: 'Search the clips', autofocus: true });
  const filter = (): void => {
    const words = search.value.toLowerCase().split(/\s+/);
    found = tracks.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
    count.textContent = `${found.length} of ${tracks.length}`;
    tree.element.scrollTop = 0;
    tree.setRoots(found);
  };
  search.oninput = filter;
  search.onkeydown = (event): void => {
    if (event.key === 'Enter') choose(found[0]);
    else if (event.key === 'ArrowDown') {
      tree.selected = found[0];
      tree.element.focus();
    } else return;
    event.preventDefault();
  };
  const element = dialog('Find a clip', h('div', 'clip-finder', search, tree.element, count));
  showOnce(element);
  filter();
}
