declare module 'color-name' {
  /** The colours of CSS by their names, as red, green and blue from 0 to 255. */
  const colors: Record<string, [number, number, number]>;
  export default colors;
}
