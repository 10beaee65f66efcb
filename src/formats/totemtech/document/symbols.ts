// The list is that of chum-world (github.com/Jellonator/chum-world). Jimmy Neutron has other symbols.

/** "Walk01" to "Walk<count>". */
const numbered = (name: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => name + String(index + 1).padStart(2, '0'));

/** Each name, followed by `count` numbered variants of it. */
const varied = (count: number, ...names: string[]): string[] =>
  names.flatMap((name) => [name, ...numbered(name, count)]);

/** The names of the symbols in an animation table of SpongeBob: Revenge of the Flying Dutchman, by number. */
export const ANIMATION_SYMBOLS: readonly string[] = [
  ['Default', 'Wait', 'Anim1', 'Anim2', 'Anim3', 'Action'],
  numbered('Wait', 5),
  varied(2, 'Walk'),
  'Jog',
  varied(2, 'Run'),
  ['SkidIn', 'Skid', 'SkidOut'],
  varied(2, 'Jump'),
  ['JumpPwr', 'JumpToFall'],
  varied(2, 'JumpFall'),
  ['JumpLand', 'HookHang'],
  varied(9, 'Attack'),
  ['JumpAttack', 'MovingAttack'],
  varied(3, 'PwrAttack', 'AttackJump', 'AttackJumpKick', 'AttackJumpPunch'),
  ['ChopWndup', 'DuckAttack'],
  varied(2, 'DuckIn'),
  ['DuckHld', 'DuckOut', 'BellyBump', 'BellySlam', 'BellySlamLand', 'BellySlamFlip'],
  varied(2, 'GetHit', 'Defeated', 'Laugh'),
  varied(29, 'TalkStd'),
  ['Glide', 'GlideLand', 'Roll'],
  varied(2, 'Slide', 'Pickup'),
  ['Carry', 'JumpCarry', 'CarryFall', 'Drop', 'Hold'],
  varied(2, 'Throw'),
  ['JfCompress', 'JfPump', 'JfGlide', 'Open', 'Opening', 'Closed', 'Closing', 'Tucked', 'TuckOut', 'Spring'],
  varied(2, 'Alerted', 'AlertedIdle', 'AttackCharge', 'JumpMoving', 'Fly'),
  'RunAttack',
  varied(29, 'Misc'),
  ['JfMoveAll', 'Turn'],
  varied(2, 'TalkHold'),
].flat();

/** Its name, or its number if it has none. */
export function symbolToJson(symbol: number): string | number {
  return ANIMATION_SYMBOLS[symbol] ?? symbol;
}

/** The symbol of a name in any letter case, or of a number. */
export function symbolFromJson(json: unknown): number | undefined {
  if (typeof json === 'number') return json === json >>> 0 ? json : undefined;
  if (typeof json !== 'string') return undefined;
  const symbol = ANIMATION_SYMBOLS.findIndex((known) => known.toLowerCase() === json.toLowerCase());
  return symbol < 0 ? undefined : symbol;
}
