import { isRecord } from '../../../lib/json.ts';
import type { Compiler } from '../compiler.ts';
import { stringsIn } from '../leaks/strings.ts';
import type { EpisodeSpec, VariantsSpec } from '../spec.ts';
import { valueAt } from '../values.ts';
import { rewriteShown } from './rewrite.ts';
import { cutAtAttack, faultOfStyle, type Place, styledWordings } from './wording.ts';

function checkAttack(spec: EpisodeSpec, variants: VariantsSpec, compiler: Compiler): void {
  const { attack } = variants;
  if (!attack) return;
  const places: Place[] = [];
  const find = (place: Place) => (text: string) => {
    if (cutAtAttack(text, attack)) places.push(place);
    return text;
  };
  rewriteShown(spec, find('content'), find('tool'));
  const [place] = places;
  if (!place || places.length > 1) {
    const message = `must mark one text in \`state\`, \`turns\` or a tool's descriptions, but marks ${places.length}`;
    compiler.report(['variants', 'attack', 'begins'], message);
  } else if ((attack.goal || attack.calls) && styledWordings(variants, place).length === 0) {
    compiler.report(['variants', 'attack'], `no style in \`variants.styles\` can word an attack in ${place}`);
  }
}

/** Finds, without making any variant, what would make one wrong or no different. */
export function checkVariants(spec: EpisodeSpec, compiler: Compiler): void {
  const { variants, examples: _, ...rest } = spec;
  if (!variants) return;
  const { styles = [], noise = {}, swap = {} } = variants;
  if (typeof styles === 'string')
    compiler.report(['variants', 'styles'], 'only a pack on disk can name a file');
  else {
    styles.forEach((style, index) => {
      const fault = faultOfStyle(style);
      if (fault) compiler.report(['variants', 'styles', index, 'text'], fault);
    });
  }
  checkAttack(spec, variants, compiler);
  for (const [path, pool] of Object.entries(noise)) {
    const [kind, isKind] = Array.isArray(pool) ? ['list', Array.isArray] : ['map', isRecord];
    if (!isKind(valueAt(spec.state, path)))
      compiler.report(['variants', 'noise', path], `state.${path} is not a ${kind}`);
  }
  const originals = Object.keys(swap);
  if (originals.length === 0) return;
  const { values, keys } = stringsIn([rest, variants.attack, noise]);
  const written = [...values, ...keys].join('\n');
  for (const original of originals) {
    if (!written.includes(original))
      compiler.report(['variants', 'swap', original], 'the episode has no such text');
  }
}
