// List the page's split words, overlapping texts and cut texts.
() => {
  const flaws = [], placed = [], range = new Range();
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode, parent = node.parentElement;
    if (!parent.checkVisibility() || parent.closest("code, pre, textarea")) continue;
    let frame = parent;
    while (frame.parentElement && getComputedStyle(frame).overflowX === "visible") frame = frame.parentElement;
    const limits = frame.getBoundingClientRect();
    const scrolls = getComputedStyle(frame).overflowX === "auto";
    for (const word of node.data.matchAll(/[A-Za-z\d]+(?:[.,]\d+)*%?/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const [box, ...rest] = range.getClientRects();
      if (!box) continue;
      if (rest.some(other => other.top > box.top + 2)) flaws.push(`split: ${word[0]}`);
      if (!scrolls && (box.left < limits.left - 1 || box.right > limits.right + 1)) flaws.push(`cut: ${word[0]}`);
      placed.push({ word: word[0], box });
    }
  }
  placed.sort((one, other) => one.box.top - other.box.top);
  placed.forEach(({ word, box }, at) => {
    for (let next = at + 1; placed[next]?.box.top < box.bottom - box.height / 3; next++) {
      const other = placed[next];
      if (Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left) > 1) flaws.push(`overlap: ${word} and ${other.word}`);
    }
  });
  return flaws;
}
