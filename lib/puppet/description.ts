// What the user's words say of a body. The picture then only has to show where its parts are.

import type { Plan } from "./parts/names.ts";

/** What is said of a body. What is absent was not said. */
export interface Traits {
  readonly plan?: Plan;
  /** What the action cannot do without. */
  readonly needs?: "legs" | "wings";

  readonly armed?: boolean;
  /** Its weapon is aimed, and not swung. */
  readonly shoots?: boolean;
  /** Its weapon is about as long as it is tall. */
  readonly polearm?: boolean;
  readonly shielded?: boolean;
  readonly shelled?: boolean;
}

/** Matches any of some words, also in the plural. */
const anyOf = (words: string): RegExp =>
  new RegExp(`\\b(${words.trim().split(/\s+/).join("|")})(e?s)?\\b`);

const PEOPLE = anyOf(`
  \\w*man men boy girl lady kid child person human\\w* guy dude figure hero heroine adventurer king
  queen prince princess knight warrior soldier guard archer ranger hunter rogue thief assassin ninja
  samurai pirate bandit cowboy viking barbarian paladin fighter mage wizard witch sorcerer sorceress
  necromancer priest monk villager farmer merchant captain astronaut elf dwarf gnome goblin orc ogre
  troll golem skeleton zombie mummy demon imp robot android dinosaur tyrannosaur t-rex raptor`);
const BIRDS = anyOf(
  "bird chicken hen rooster duck goose penguin crow raven owl eagle parrot pigeon",
);
const GUNS = anyOf("\\w*gun rifle pistol revolver musket blaster \\w*bow cannon");
const POLEARMS = anyOf("spear lance pike halberd trident scythe staff");
const WEAPONS = anyOf(`
  \\w*sword blade katana sabre saber rapier cutlass dagger knife \\w*axe \\w*hammer club mace wand weapon`);
/** Only someone with hands holds or wears a thing, whatever animal it is. */
const DRESSED = anyOf("holding wielding wearing armou?r shirt suit jacket trousers overalls");
const ROBES = anyOf("robe robed dress gown kimono cassock");

/** Phrases that settle the plan wherever they stand. */
const PHRASES: readonly (readonly [RegExp, Plan])[] = [
  [/\b(no|without) (legs|feet)\b|\blegless\b/, "blob"],
  [/\b(two|2)[ -](\w+ )?(legs|legged|feet)\b|\b(bipedal|anthropomorphic)\b/, "biped"],
  [
    /\b(four|six|eight|[468])[ -](\w+ )?(legs|legged|feet)\b|\b(all fours|quadruped)\b/,
    "quadruped",
  ],
  [/\b(rooted|potted)\b/, "plant"],
];

/** The plan of each kind of creature or thing. */
const KINDS: readonly (readonly [RegExp, Plan])[] = [
  [
    anyOf(`
      dog puppy hound wolf fox cat kitten lion tiger panther bear boar pig cow bull ox horse pony
      donkey deer stag goat sheep rat mouse lizard crocodile alligator turtle tortoise rhino elephant
      opossum raccoon badger hedgehog beetle ant spider scorpion`),
    "quadruped",
  ],
  [anyOf("bat bee wasp hornet \\w*fly moth mosquito fairy pixie"), "flier"],
  [
    anyOf(
      "slime blob jelly ooze ghost wraith spirit frog toad fish whale shark seal octopus jellyfish",
    ),
    "blob",
  ],
  [anyOf("snail slug \\w*worm snake serpent caterpillar grub larva maggot"), "crawler"],
  [anyOf("plant \\w*flower tree bush cactus"), "plant"],
  [anyOf("coin gem chest crate barrel door key potion torch flag banner rock bomb"), "object"],
];

/** Where the subject ends: in "a girl with a cat", the cat says nothing of her body. */
const AFTER_SUBJECT =
  /[,;.(]|\b(with|in|on|that|who|from|holding|wielding|carrying|wearing|riding)\b/;

/** Reads a description, and the sentence that says what the body does. */
export function readTraits(description = "", sentence = ""): Traits {
  const text = description.toLowerCase(), [subject] = text.split(AFTER_SUBJECT);
  const needs = /\b(fl(y|ies|ying|ew)|flap(s|ping)?)\b/i.test(sentence)
    ? "wings"
    : /\b(walk|run|ran|jog|sprint|march|stroll|trot|gallop|backpedal)/i.test(sentence)
    ? "legs"
    : undefined;
  // A sword on the back is not in the hand.
  const inHand = text.replace(
    /\w+ (on|at|across|over) (his|her|its|their|the) (back|hip|belt)/g,
    "",
  );
  const shoots = GUNS.test(inHand), polearm = POLEARMS.test(inHand);
  const armed = shoots || polearm || WEAPONS.test(inHand);
  const isBird = BIRDS.test(subject), winged = isBird || /\bwing(s|ed)?\b/.test(text);
  const isPerson = PEOPLE.test(subject) || armed || DRESSED.test(text);
  // Of two nouns the last one counts, as in "a tree frog".
  const kind = subject.split(/\s+/).flatMap((word) => KINDS.filter(([words]) => words.test(word)));
  const named = PHRASES.find(([phrase]) => phrase.test(text))?.[1] ??
    (isPerson ? "biped" : kind.at(-1)?.[1]);
  const plan = winged && needs === "wings"
    ? "flier"
    : ROBES.test(text) && (named ?? "biped") === "biped"
    ? "robed"
    : named ?? (isBird && needs ? "biped" : undefined);
  const shielded = /\b(shield|buckler)\b/.test(inHand);
  const shelled = /\b(shell(ed)?|snail|turtle|tortoise|crab)\b/.test(text);
  return { plan, needs, armed: text ? armed : undefined, shoots, polearm, shielded, shelled };
}
