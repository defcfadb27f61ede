// Telling people apart by name.

/** What stands for somebody who was removed or banned, as in gridhall_shared/text.py. */
export const REMOVED_NAME = "Removed";

/** Cyrillic and Greek letters that are drawn like Latin ones, each followed by its Latin twin. */
const HOMOGLYPHS =
  "АAВBЕEКKМMНHОOРPСCТTУYХXЅSІIЈJԚQԜWаaеeоoрpсcуyхxѕsіiјjһhԁdԛqԝwӏlΑAΒBΕEΖZΗHΙIΚKΜMΝNΟOΡPΤTΥYΧXαaιiκkνvοoρpυuıiɡg";

/**
 * Return what a name looks like, as `name_key` in gridhall_shared/text.py does.
 * @param {string} name
 */
function skeleton(name) {
  return name
    .normalize("NFKD")
    .replace(/[\p{M}\p{Z}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/gu, "")
    .replace(/[^ -~]/g, (letter) =>
      HOMOGLYPHS.includes(letter) ? HOMOGLYPHS[HOMOGLYPHS.indexOf(letter) + 1] : letter,
    )
    .toLowerCase()
    .replaceAll("ß", "ss")
    .replaceAll("0", "o")
    .replace(/[1i|]/g, "l")
    .replaceAll("rn", "m");
}

/**
 * Return each one's name by their id. Look-alikes get their tags, and the server's AIs are numbered.
 * @param {{player: string, name: string, tag: string, ai?: string | null}[]} everybody
 */
export function distinctNames(everybody) {
  const people = [...new Map(everybody.map((each) => [each.player, each])).values()];
  const computers = people.filter((each) => each.ai);
  const names = people.map((each) => {
    if (!each.ai) return each.name;
    return computers.length > 1 ? `Computer ${computers.indexOf(each) + 1}` : "Computer";
  });
  const looks = names.map(skeleton);
  return new Map(
    people.map((each, index) => {
      const shared = looks.indexOf(looks[index]) !== looks.lastIndexOf(looks[index]);
      return [each.player, shared && !each.ai ? `${names[index]} #${each.tag}` : names[index]];
    }),
  );
}

/**
 * Wrap a name for use in a sentence, so that a right-to-left one doesn't reorder the words around it.
 * @param {string} name
 */
export function isolated(name) {
  return /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;
}
