import { describe, expect, test } from 'vitest';
import { modsOf, run } from './game.js';

const entity = (name: string) => `core.register_entity("${name}", { mesh = "a.b3d" })\n`;

/** Runs each function body in one mod, and gives what it returns as a text. */
async function resultsOf(bodies: string[], files = {}) {
  const calls = bodies.map((body) => `results[#results + 1] = tostring((select(2, pcall(function() ${body} end))))`);
  const script = `local results = {}\n${calls.join('\n')}\ncore.register_entity("a", { mesh = "a.b3d", textures = results })`;
  const { definitions, diagnostics, asked } = await run({ ...modsOf({ a: script }), ...files });
  expect(diagnostics).toEqual([]);
  return { results: definitions[0].fields.textures as string[], asked };
}

async function expectResults(cases: [body: string, result: string][], files = {}) {
  const { results, asked } = await resultsOf(
    cases.map(([body]) => body),
    files,
  );
  expect(cases.map(([body], at) => [body, results[at]])).toEqual(cases);
  return asked;
}

test('scripts run as in Lua 5.1 and LuaJIT', async () => {
  await expectResults([
    ['return "a" .. 4 / 2 .. 2 ^ 3 .. 0.5', 'a280.5'],
    ['return 4 / 2', '2'],
    ['return table.concat({ 1.0, "b", 1e3 }, 6 / 3 .. "")', '12b21000'],
    ['return ("%d %s %02x %5.1f"):format(2.5, 4 / 2, 10.0, 1)', '2 2 0a   1.0'],
    ['return ("ab"):rep(5 / 2) .. ("abcd"):sub(1, 5 / 2)', 'ababab'],
    [String.raw`return "\.\-\x41\65\\" .. '\''`, ".-AA\\'"],
    ['return "a..b" .. [[..]] --[[ .. ]] .. "--"', 'a..b..--'],
    ['return (("a.b"):gsub("%.", "%-"))', 'a-b'],
    ['local goto = { goto = 1 } return goto.goto', '1'],
    ['for i = 1, 2 do if i == 1 then goto skip end do return i end ::skip:: end', '2'],
    ['local größe = 5LL return größe', '5'],
    ['return setfenv(loadstring("return x .. 1.0"), { x = "y" })()', 'y1'],
    ['local function f() setfenv(1, { x = 3 }) return x end return f() .. tostring(getfenv(1) == _G)', '3true'],
    ['return math.pow(2, 3) .. table.getn({ unpack({ 1, 2 }) }) .. bit.band(6, 3) .. bit.bnot(0)', '822-1'],
    ['local t = {} table.insert(t, 3, "c") table.remove(t, 9) return t[3]', 'c'],
    ['return setmetatable({}, { __concat = function(_, b) return b end }) .. "right"', 'right'],
    ['return "left" .. setmetatable({}, { __concat = function(a) return a end })', 'left'],
    ['return (pcall(function() return "a" .. nil end))', 'false'],
    ['local s = "" for k in pairs({ c = 1, a = 1, 5, b = 1 }) do s = s .. k end return s', '1abc'],
    ['return coroutine.wrap(function() coroutine.yield(loadstring("return 1.0 .. 2")()) end)()', '12'],
  ]);
});

test('a chain of joins may be as long as in Lua 5.1', async () => {
  await expectResults([[`local a = "a" return #(${Array(150).fill('a').join(' .. ')} .. absent.b)`, '151']]);
});

test("the engine's helpers give real answers, and all else is a stub", async () => {
  await expectResults(
    [
      ['return tonumber(core.settings:get("x")) or core.settings:get_bool("y", true)', 'true'],
      ['return core.get_modpath("absent")', 'nil'],
      ['return core.global_exists("intllib") or intllib', 'nil'],
      ['return core.get_translator("a")("@1 cows", 2)', '2 cows'],
      ['return table.concat(("a:b::c"):split(":"), "+") .. (" d "):trim()', 'a+b+cd'],
      ['local t = { { 1 } } table.copy(t)[1][1] = 2 return t[1][1]', '1'],
      ['return core.deserialize(core.get_mod_storage():get_string("x"))', 'nil'],
      ['return core.parse_json(io.open(core.get_modpath("a") .. "/a.json"):read("*a")).list[2]', 'b"'],
      ['return table.concat(core.get_dir_list(core.get_modpath("a"), false), " ")', 'a.json init.lua mod.conf'],
      ['return (vector.new(1, 2, 3) * 2).z', '6'],
      ['return math.atan2(other.x, other.y:z()) > 0 and other.size + 1 > 0', 'true'],
      ['for _ in ipairs(other.list) do return 1 end for _ in other.each() do return 2 end return 3', '3'],
      ['own = own or {} return own.field', 'nil'],
      ['if never_set then return 1 end return 2', '2'],
    ],
    { 'a/a.json': '{"list": [null, "b\\""]}' },
  );
});

test("a script reads only the game's files, and reaches nothing of the host", async () => {
  const asked = await expectResults([
    ['return io.open("/etc/passwd")', 'nil'],
    ['return io.open(core.get_modpath("a") .. "/../../secret.txt")', 'nil'],
    [String.raw`return io.open(core.get_modpath("a") .. "\\..\\..\\secret.txt")`, 'nil'],
    ['return loadfile("C:/secret.lua")', 'nil'],
    ['local p = core.get_modpath("a") .. "/b" io.open(p, "w"):write("x"):close() return io.open(p)', 'nil'],
    ['return require or os.execute or io.popen or debug.sethook or debug.getregistry or package.loadlib', 'nil'],
    ['return getfenv(dofile) == _G and getfenv(0) == _G', 'true'],
    ['return debug.getinfo(dofile).func', 'nil'],
    [String.raw`return loadstring("\27LuaT")`, 'nil'],
  ]);
  expect(asked.filter((path) => !path.startsWith('a/'))).toEqual([]);
});

test('an error ends only its file, and is reported with its line', async () => {
  const { names, diagnostics } = await run({
    ...modsOf({
      a: `a = {}\nfor _, n in ipairs({ "fails", "typo" }) do dofile(core.get_modpath("a") .. "/" .. n .. ".lua") end\n${entity('after')}`,
      b: `a.helper()\n${entity('next')}`,
    }),
    'a/fails.lua': `${entity('before')}error("no")\nfunction a.helper() end`,
    'a/typo.lua': '\n\nlocal = 1',
  });
  expect(names).toEqual(['before', 'after', 'next']);
  expect(diagnostics).toMatchObject([
    { code: 'GAME_DATA_UNREADABLE', file: 'a/fails.lua', place: { line: 2 } },
    { code: 'GAME_DATA_UNREADABLE', file: 'a/typo.lua', message: expect.stringContaining('line 3') },
  ]);
});

describe('a script that would not end is stopped, and the other mods still run', () => {
  test.each([
    ['an endless loop', 'while true do end'],
    ['a loop that catches errors', 'while true do xpcall(function() while true do end end, function() end) end'],
    ['a loop in a coroutine', 'while true do coroutine.resume(coroutine.create(function() while true do end end)) end'],
    ['a huge string', 'local s = ("x"):rep(2 ^ 30)'],
    ['a hoard of strings', 'kept = {} for i = 1, 1e9 do kept[i] = ("x"):rep(1e6) .. i end'],
    ['a file that loads itself', 'dofile(core.get_modpath("a") .. "/init.lua")'],
    [
      'a flood of definitions',
      'local s = ("x"):rep(1e5) for i = 1, 1e9 do core.register_entity("first", { mesh = s }) end',
    ],
    ['a loop that reads files', 'while true do io.open(core.get_modpath("a") .. "/init.lua") end'],
    ['a slow pattern', 'string.find(("a"):rep(5000), ".-.-.-.-.-b")', true],
  ])('%s', async (_, script, needsClock = false) => {
    const { names, diagnostics } = await run(modsOf({ a: entity('first') + script, b: entity('other') }), needsClock);
    expect(names).toEqual(['first', 'other']);
    expect(diagnostics).toMatchObject([{ code: 'GAME_DATA_STOPPED', file: 'a/init.lua' }]);
  });
});

test('the steps of all mods together are limited', async () => {
  const mods = [...'abcdefg'].map((name) => [name, `${entity(name)}while true do end`]);
  const { names, diagnostics } = await run(modsOf(Object.fromEntries(mods)));
  expect(names).toEqual([...'abcde']);
  expect(diagnostics.at(-1)).toMatchObject({ code: 'GAME_DATA_STOPPED', file: 'f/init.lua' });
});

test('mods run after those that they depend on, even in a circle', async () => {
  const { names } = await run({
    ...modsOf({ a: entity('a'), b: entity('b'), c: entity('c') }),
    'a/mod.conf': 'description = """\nname = wrong\n"""\noptional_depends = c',
    'c/mod.conf': 'depends = b, a',
  });
  expect(names).toEqual(['b', 'c', 'a']);
});

test.each(['', 'zoo-master/', 'download/'])('a mod with no stated name runs from the folder "%s"', async (folder) => {
  const { names } = await run({
    [`${folder}depends.txt`]: 'default',
    [`${folder}init.lua`]: 'local path = minetest.get_modpath("zoo")\nzoo = {}\ndofile(path .. "/more.lua")',
    [`${folder}more.lua`]: entity('found'),
  });
  expect(names).toEqual(['found']);
});
