// Screens describe elements with `h`, and `render` makes the document match. Elements that stay are updated
// in place, so the focus and half-typed text survive. Text only ever becomes text nodes.

const SVG_TAGS = ["svg", "path", "g"];

/**
 * Attributes, with these exceptions. `on…` is a handler, `class` adds to the selector's classes, and `style`
 * holds CSS variables. `value`, `checked` and objects are set as properties. `key` tells siblings apart.
 * `mounted` is called with a new element once it is in the document, and `updated` after every render.
 * @typedef {Record<string, any>} Props
 * @typedef {Description | string | number | boolean | null | undefined} Child
 * @typedef {Child | ContentList} Content
 * @typedef {Content[]} ContentList
 */

class Description {
  /**
   * @param {string} selector
   * @param {Props} props
   * @param {Content} content
   */
  constructor(selector, props, content) {
    this.selector = selector;
    this.props = props;
    this.content = content;
  }
}

/** @type {WeakMap<Node, {key: string, child: Description | string}>} */
const rendered = new WeakMap();

/**
 * Describe an element, such as `h("p.note", {role: "status"}, "Saved")`. The props may be left out.
 * @param {string} selector A tag and its classes.
 * @param {Props | Content} [first]
 * @param {Content[]} rest
 */
export function h(selector, first, ...rest) {
  if (first?.constructor === Object) return new Description(selector, /** @type {Props} */ (first), rest);
  return new Description(selector, {}, [/** @type {Content} */ (first), rest]);
}

/**
 * Make `parent` hold this content.
 * @param {Element} parent
 * @param {Content} content
 */
export function render(parent, content) {
  /** @type {(() => void)[]} */
  const hooks = [];
  fill(parent, content, hooks);
  for (const hook of hooks) hook();
}

/**
 * @param {Content} content
 * @returns {(Description | string)[]}
 */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (typeof content === "number") return [String(content)];
  return content && content !== true ? [content] : [];
}

/**
 * @param {Element} parent
 * @param {Content} content
 * @param {(() => void)[]} hooks
 */
function fill(parent, content, hooks) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const wanted = new Map(
    flatten(content).map((child) => {
      const kind = typeof child === "string" ? "" : `${child.selector} ${child.props.key ?? ""}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return [`${kind} ${counts.get(kind)}`, child];
    }),
  );
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = rendered.get(node)?.key ?? "";
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = kept.get(key) ?? create(child);
    // A screen can save the work for a long list by giving the same description again.
    if (rendered.get(node)?.child !== child) {
      if (typeof child === "string") node.nodeValue = child;
      else update(/** @type {HTMLElement} */ (node), child, hooks);
      rendered.set(node, { key, child });
    }
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Description | string} child */
function create(child) {
  if (typeof child === "string") return document.createTextNode(child);
  const [tag] = child.selector.split(".");
  if (SVG_TAGS.includes(tag)) return document.createElementNS("http://www.w3.org/2000/svg", tag);
  return document.createElement(tag);
}

/**
 * @param {HTMLElement} element
 * @param {Description} description
 * @param {(() => void)[]} hooks
 */
function update(element, { selector, props, content }, hooks) {
  const old = /** @type {Description | undefined} */ (rendered.get(element)?.child)?.props;
  if (!old || old.class !== props.class) {
    const classes = [...selector.split(".").slice(1), props.class].filter(Boolean).join(" ");
    setProp(element, "class", classes || null);
  }
  for (const name of Object.keys({ ...old, ...props })) {
    const changed = name === "checked" || props[name] !== old?.[name];
    if (changed && !["key", "class", "mounted", "updated"].includes(name))
      setProp(element, name, props[name]);
  }
  // A custom element makes its own children.
  if (!element.localName.includes("-")) fill(element, content, hooks);
  if (!old && props.mounted) hooks.push(() => props.mounted(element));
  if (props.updated) hooks.push(() => props.updated(element));
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {any} value
 */
function setProp(element, name, value) {
  if (name === "style") {
    for (const [variable, text] of Object.entries(value ?? {})) element.style.setProperty(variable, text);
  } else if (/^(on.*|value|checked)$/.test(name) || (value && typeof value === "object")) {
    // Setting a box to the text that it has could move the cursor, or end the word that a phone is composing.
    if (Reflect.get(element, name) !== value) Object.assign(element, { [name]: value });
  } else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}
