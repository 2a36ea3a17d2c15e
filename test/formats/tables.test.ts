import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TextList } from '../../dist/src/base/text-column.js';
import { csvField } from '../../dist/src/formats/csv-text.js';
import { formatNumber, rounded } from '../../dist/src/formats/number-text.js';
import { ByteWriter } from '../../dist/src/formats/reports/byte-writer.js';
import { csv } from '../../dist/src/formats/reports/csv.js';
import { NumberColumn } from '../../dist/src/formats/table/numbers.js';
import { loadMap } from '../../dist/src/pipeline/inputs.js';
import { mapText, warmFolder } from '../support/folder.js';
import '../support/oracle.js';
import { contents, queryRows } from './support.js';

describe('an edge table', () => {
  const clean = 'from,to,cost\nKöln,b,1.5\nb,#3,1250\n#3,Köln,0.125\n';
  const arcs = ['#3>Köln 0.125', 'Köln>b 1.5', 'b>#3 1250'];

  test.each(
    Object.entries({
      'nothing odd': clean,
      'a byte-order mark and CRLF': `\ufeff${clean.replaceAll('\n', '\r\n')}`,
      'bare CR and no last line end': clean.trim().replaceAll('\n', '\r'),
      tabs: clean.replaceAll(',', '\t'),
      bars: clean.replaceAll(',', ' | '),
      'aligned spaces': clean.replaceAll(',', ' \t  ').replace(/^/gm, '  '),
      'semicolons and decimal commas': `sep=;\n${clean.replaceAll(',', ';').replaceAll('.', ',')}`,
      'grouped thousands': clean.replaceAll(',', ';').replaceAll('.', ',').replace('1250', '1.250,0'),
      'thousands that the column settles': clean.replace('1250', '"1,250"'),
      'every field quoted': clean.replace(/[^,\n]+/g, '"$&"'),
      synonyms: clean.replace('from,to,cost', ' From Node ID ,TO_NODE_ID, Travel Time (s)'),
      'a title, comments and empty rows': `Roads from A to B,,\n# by hand\n\n${clean.replace('\nb,', '\n,,\n# closed, in May\n\nb,')}\n,,\n`,
      'a header that is a comment': `# ${clean}`,
      'no header': clean.replace(/.*\n/, ''),
      'a title and no header': clean.replace(/.*/, 'Our roads'),
      'separators after each row': clean.replaceAll('\n', ',,\n'),
      'other columns':
        'cost,note,to,length,from\n1.5,"two\nlines, ""quoted""",b,9,Köln\n1250,5" pipe,#3,9,b\n0.125,,Köln,9,#3\n',
    }),
  )('reads the same with %s', async (_, text) => expect(await contents('e.csv', text)).toEqual(arcs));

  test('reads the same gzipped, and in a named encoding', async () => {
    expect(await contents('e.CSV.GZ', gzipSync(clean))).toEqual(arcs);
    expect(await contents('e.csv', Buffer.from(`\ufeff${clean}`, 'utf16le'), { encoding: 'utf-16le' })).toEqual(arcs);
    expect(
      await contents('e.csv', Buffer.from('from,to,cost\n\x80,\xe9,1', 'latin1'), { encoding: 'windows-1252' }),
    ).toEqual(['€>é 1']);
  });

  test.each([
    ['from,to,cost\na,b,1\n\n"x\ny",b,1\nb,c,\n', /line 6: cost is blank/],
    ['from,to,cost\na,b,0x10\n', /line 2: cost must be a number, not "0x10"/],
    ['from,to,cost\n,b,1\n', /line 2: from is blank/],
    ['from,to,cost\na,b,1,5\n', /line 2: the row has 4 fields, but the header has 3/],
    ['from,to,cost\na,b,-1\n', /line 2.*--allow-negative/],
    ['from,to,length,time\na,b,1,2\n', /line 1.*"length" or "time".*--cost/],
    ['from,to,cost,weight\na,b,1,2\n', /"cost" or "weight"/],
    ['u,source,v,cost\na,a,b,1\n', /"u" or "source".*--from/],
    ['from,to\na,b\n', /--cost.*--unweighted/],
    ['here,there,price\na,b,1\n', /line 1: found "here", "there", "price".*--from/],
    ['a,b,1\nfrom,to,cost\nb,c,1\n', /line 1.*above the header/],
    ['from,to,cost,name\na,b,1,"High St\nb,c,2,"Low St"\n', /line 2: a quote opens/],
    ['from,to,cost\na,b,1\n"b,c,2\nc,d,3\n', /line 3: a quote opens/],
    ['from\tto\tcost\na\tb\t1,234\n', /line 2.*--decimal/],
    [`from;to;cost\na;b;1.234\n${'a;b;7.125\n'.repeat(300)}b;c;1,5\n`, /"1.234".*"1,5".*--decimal/],
    ['from,to,cost,directed\na,b,1,maybe\n', /directed must be true or false/],
    ['a,b,\nb,c,2\n', /line 1/],
    ['from,to,cost,\na,b,1,5\n', /line 2: the row has 4 fields/],
    ['from;to;cost\na;b;1.200\nb;c;950\n', /--decimal/],
    ['from,to,cost,note\na,b,1,"\nb,c,1,"\n', /lone quote/],
    ['1,2,3\n', /--cells.*--format edges/],
    ['\n\n', /empty/],
    [Buffer.from('from,to,cost\na,b,1\nK\xf6ln,b,1\n', 'latin1'), /line 3.*--encoding/],
    [Buffer.from('from,to,cost\n', 'utf16le'), /--encoding utf-16le/],
  ])('names the cause: %j', (text, message) => expect(contents('e.csv', text)).rejects.toThrow(message));

  test('counts lines across blocks and split CRLF', async () => {
    const text = `from,to,cost\r\n${'a,bb,1\r\n'.repeat(40_000)}a,b,x\r\n`;
    for (const padding of ['', ' ', '  ', '   '])
      await expect(contents('e.csv', padding + text)).rejects.toThrow(/line 40002:/);
  });

  test.each([
    ['from\tto\tcost\na\tb\t1,234\n', { decimal: 'point' }, ['a>b 1234']],
    ['from\tto\tcost\na\tb\t1,234\n', { decimal: 'comma' }, ['a>b 1.234']],
    [' source | target | cost\n--------+--------+-----\n 1 | 2 | 3\n(1 row)\n', {}, ['1>2 3']],
    ['from,to,cost,note\n#1,b,1\n', {}, ['#1>b 1']],
    ['[[1, "b", 2]]', { format: 'edges' }, ['1>b 2']],
    ['u,v,cost_s,reverse_cost_s,length\na,b,-1,2,5\n', { cost: 'length' }, ['b>a 5']],
    ['u,v,3\n', {}, ['u>v 3']],
    ['from;to;cost\na;b;1,234\n', {}, ['a>b 1.234']],
    ['# Nodes: 3\n# FromNodeId\tToNodeId\n1\t2\n', { unweighted: true }, ['1>2 1']],
    ['1 2 5\n', { format: 'edges', undirected: true }, ['1>2 5', '2>1 5']],
    ['A,B,Price\nx,y,2\n', { from: 'b', to: 'a', cost: 'price' }, ['y>x 2']],
    ['source,target,cost,reverse_cost\na,b,2,-1\nb,c,-1,3\nc,d,4,5\n', {}, ['a>b 2', 'c>b 3', 'c>d 4', 'd>c 5']],
    ['source,target,cost,reverse_cost,length\na,b,2,-1,7\nb,c,-1,3,8\n', { cost: 'length' }, ['a>b 7', 'c>b 8']],
    ['source,target,cost,reverse_cost,cost_s,reverse_cost_s\na,b,1,1,6,9\n', { cost: 'cost_s' }, ['a>b 6', 'b>a 9']],
    ['Source,Target,Type,Weight\na,b,Undirected,1\nb,c,Directed,1\n', {}, ['a>b 1', 'b>a 1', 'b>c 1']],
    ['from_node_id,to_node_id,directed,length\n1,2,0,4\n2,3,TRUE,5\n', {}, ['1>2 4', '2>1 4', '2>3 5']],
    ['u,v,key,oneway,length\na,b,0,False,4\na,b,1,False,3\n', {}, ['a>b 3', 'b>a 3']],
  ])('honours %j with %j', async (text, options, expected) =>
    expect(await contents('e.txt', text, options)).toEqual(expected),
  );

  test('says what it skipped', async () => {
    const notes = [];
    await contents('e.csv', 'March\nfrom,to,cost\na,b,1\n# gone\n', { onNote: (note) => notes.push(note) });
    expect(notes).toEqual([expect.stringMatching(/title.*"March"/), expect.stringMatching(/1 comment/)]);
  });
});

describe('a query table', () => {
  const read = async (map, text, options = {}) => {
    const here = warmFolder({
      'm.map': mapText('...', '...'),
      'e.csv': 'from,to,cost\na,b,1\n',
      'n.csv': 'lat,lon,id\n50,10,a\n50,10.01,b\n',
      'q.csv': text,
    });
    return queryRows(
      await loadMap(here.at(map), map === 'e.csv' ? { nodes: here.at('n.csv') } : {}),
      here.at('q.csv'),
      options,
    );
  };

  test.each([
    'Start X;Start Y;Goal X;Goal Y\n0;1;2,0;0',
    'gy gx sy sx\n0 2 1 0',
    ',x1,y1,x2,y2\n9,0.0,1.0,2.0,0.0',
    'Picks\n0,1,2,0',
    'start_row,start_col,end_row,end_col\n1,0,0,2',
  ])('on a grid: %j', async (text) => expect(await read('m.map', text)).toEqual(['1,0,1,2,0']));

  test.each(['a,b', 'Origin\tDestination\na\tb', 'Trips, March\nid,start,goal\n,a,b', 'u v\na b'])(
    'on a graph: %j',
    async (text) => expect(await read('e.csv', text)).toEqual([expect.stringMatching(/^1,a,b\b/)]),
  );

  test.each([
    ['m.map', '0,0,1.5,0', /line 1: 1.5, 0 is not a cell/],
    ['m.map', 'r1,c1,r2,c2\n0,0,1,0', /line 1: found "r1"/],
    ['m.map', '0,0,1\n0,0,1,0', /line 1.*unlike the rows/],
    ['m.map', '0,0,1,0\n0,0,1', /line 2: the row has 3 fields/],
    ['e.csv', 't1,a,b\nid,start,goal\nt2,b,a', /line 1.*above the header/],
    ['e.csv', 'depot,customer\na,b', /line 1: found "depot", "customer"/],
    ['e.csv', 'start,goal,reference\na,b,soon', /reference must be a number/],
  ])('on %s names the cause: %j', (map, text, message) => expect(read(map, text)).rejects.toThrow(message));

  test('takes points in any order of axes, and beside a label that names no node', async () => {
    expect(await read('e.csv', 'from_lat,from_lng,to_lat,to_lng\n50.001,10,50,10.01')).toEqual([
      '1,10,50.001,10.01,50',
    ]);
    expect(await read('e.csv', 'source,start_lon,start_lat,goal\nweb,10,50,b')).toEqual(['1,10,50,b']);
  });
});

test('a column reads short decimals as Number does', () =>
  fc.assert(
    fc.property(fc.maxSafeInteger(), fc.nat(16), fc.nat(16), (digits, length, places) => {
      const text = (Number(String(digits).slice(0, 2 + length)) / 10 ** places).toFixed(places);
      expect(new NumberColumn('x', ['0.5']).read(text)).toBe(Number(text) + 0);
    }),
    { numRuns: 3000 },
  ));

describe('writing', () => {
  test('numbers as bytes match numbers as text', () => {
    const numbers = fc.oneof(
      fc.double(),
      fc.maxSafeInteger(),
      fc.tuple(fc.nat(), fc.nat(12)).map(([n, e]) => n / 10 ** e),
      fc.nat(9).map((e) => 10 ** e - 1e-13),
      fc.nat().map((n) => n * Math.SQRT2 * 1e-4),
    );
    fc.assert(
      fc.property(numbers, (value) => {
        const writer = new ByteWriter();
        writer.numeral(value);
        expect(Buffer.from(writer.take()).toString()).toBe(formatNumber(value));
      }),
      { numRuns: 5000 },
    );
    expect([0.1 + 0.2, 2 ** 53 - 1, Infinity].map(formatNumber)).toEqual(['0.3', '9007199254740991', '']);
  });

  test('a row of numbers is written as each would be once it is rounded', () => {
    const numbers = fc.oneof(
      fc.double({ min: -10, max: 3e5 }),
      fc.tuple(fc.nat(), fc.nat(6)).map(([n, e]) => n / 10 ** e),
      fc.constantFrom(0.05, 9999.95, 10_000, 199_999.99996, -1e300, Infinity),
    );
    fc.assert(
      fc.property(fc.array(numbers), fc.nat(5), (values, decimals) => {
        const writer = new ByteWriter();
        writer.numerals(Float64Array.from(values), decimals, 32, 'none');
        expect(Buffer.from(writer.take()).toString()).toBe(
          values.map((value) => `${formatNumber(rounded(value, decimals)) || 'none'} `).join(''),
        );
      }),
      { numRuns: 1000 },
    );
  });

  test('text from a column is written as text from a string is', () =>
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...`a7 .,"'=-@\n\té\u00a0`), maxLength: 5 }), (text) => {
        const [list, row] = [new TextList(), csv.encoder([])];
        list.push(text);
        row.textAt(list.take(), 0);
        row.endRow();
        expect(Buffer.from(row.take()).toString()).toBe(`${csvField(text)}\n`);
      }),
      { numRuns: 3000 },
    ));

  test('formulas stay text', () =>
    expect(['=A1', '@x', '+a', '-2+3', '\t=1', '-7', '+1.5', 'a,"b"', ' a'].map((text) => csvField(text))).toEqual([
      "'=A1",
      "'@x",
      "'+a",
      "'-2+3",
      "'\t=1",
      '-7',
      '+1.5',
      '"a,""b"""',
      '" a"',
    ]));
});
