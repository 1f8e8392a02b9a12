/** Strings among the children become text nodes, so nothing is ever parsed as HTML. */
export function element(tag, properties = {}, ...children) {
  const { testId, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  if (testId) node.dataset.testid = testId;
  node.append(...children.filter(Boolean));
  return node;
}
