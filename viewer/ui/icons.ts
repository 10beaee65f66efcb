/** Outlines on a grid of 24. */
export const ICONS = {
  file: 'M6 3h8l5 5v13H6zM14 3v5h5',
  folder: 'M3 6h6l2 2h10v11H3z',
  archive: 'M3 5h18v4H3zM5 9v10h14V9M10 13h4',
  cube: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  image: 'M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01',
  start: 'M14 5H9v14h5',
  end: 'M10 5h5v14h-5',
  save: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  theme: 'M12 4a8 8 0 1 0 8 9 6.5 6.5 0 0 1-8-9z',
  keys: 'M3 7h18v11H3zM7 11h.01M11 11h.01M15 11h2M8 15h8',
  menu: 'M4 7h16M4 12h16M4 17h16',
  close: 'M6 6l12 12M18 6L6 18',
  chevron: 'M9 6l6 6-6 6',
  play: 'M8 5v14l11-7z',
  pause: 'M8 5v14M16 5v14',
  frame: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M10 10h4v4h-4z',
  orbit: 'M9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0M20 12a8 8 0 1 1-3-6.2M18 2v4.5h-4.5',
  fly: 'M3 11l18-7-7 17-3-7zM11 14l10-10',
  wireframe: 'M12 4l9 16H3zM7.5 12h9L12 20z',
  normals: 'M3 19c5-4 13-4 18 0M12 16V5M9 8l3-3 3 3M6 17L4 11M18 17l2-6',
  skeleton:
    'M4 18a2 2 0 1 0 4 0 2 2 0 1 0-4 0M8 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M17 11a2 2 0 1 0 4 0 2 2 0 1 0-4 0M6.7 16L9.3 9M12 8l5 2',
  lightmaps:
    'M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 3v2M12 19v2M3 12h2M19 12h2M5.5 5.5L7 7M17 17l1.5 1.5M5.5 18.5L7 17M17 7l1.5-1.5',
  helpers: 'M4 7V4h3M10.5 4h3M17 4h3v3M20 10.5v3M20 17v3h-3M13.5 20h-3M7 20H4v-3M4 13.5v-3',
  grid: 'M4 9h16M4 15h16M9 4v16M15 4v16',
  shown: 'M2 12c5-8.5 15-8.5 20 0-5 8.5-15 8.5-20 0zM9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0',
  hidden: 'M3 10c5 6 13 6 18 0M12 15v3M6.5 13.5L5 16M17.5 13.5L19 16',
  node: 'M10 12a2 2 0 1 0 4 0 2 2 0 1 0-4 0',
  camera: 'M3 7h12v10H3zM15 11l6-3v8l-6-3',
  warning: 'M12 4l9 16H3zM12 10v4M12 17h.01',
} as const;

export type IconName = keyof typeof ICONS;
