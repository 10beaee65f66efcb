declare module 'picomatch' {
  export default function picomatch(
    glob: string,
    options: { nocase: boolean; dot: boolean; windows: boolean; nonegate: boolean; noextglob: boolean },
  ): (path: string) => boolean;
}
