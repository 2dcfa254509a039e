// <fabric-calc>: one fabricalc tool in any page. See docs/embedding.md.
// A classic script, so that a host on another origin needs no CORS headers to load it.

(() => {
  const TAG = "fabric-calc";
  if (customElements.get(TAG)) return;

  const page = new URL("embed.html", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  /** Attributes that are not inputs of the tool. */
  const OWN = /^(tool|link|inputs|theme|id|class|style|title|slot|lang|dir|hidden|role|tabindex|part)$|^(on|data-|aria-|_)/;

  class FabricCalc extends HTMLElement {
    /**
     * The latest report, or null before the first.
     * @type {unknown}
     */
    result = null;

    #frame = document.createElement("iframe");
    #isWanted = false;
    #address = "";
    /** What `tool` and `link` ask for, apart from the other attributes. */
    #scenario = "";
    /** Whether the calculator has started, and so can be told of a change without losing its reader's values. */
    #isListening = false;

    #sight = new IntersectionObserver(
      (entries) => {
        this.#isWanted ||= entries.some((entry) => entry.isIntersecting);
        this.#load();
      },
      { rootMargin: "200px" },
    );

    #attributes = new MutationObserver(() => this.#load());

    /** @param {MessageEvent} event */
    #hear = ({ source, data }) => {
      if (!source || source !== this.#frame.contentWindow) return;
      if (!this.#isListening && data?.fabricalc) {
        this.#isListening = true;
        this.#load();
      }
      if (data?.fabricalc === "size") {
        this.#frame.style.height = `${Number(data.height)}px`;
      } else if (data?.fabricalc === "result") {
        this.result = data.report;
        this.#raise("fabricalc-result", data.report);
      } else if (data?.fabricalc === "refusal") {
        this.#raise("fabricalc-refusal", { message: data.message, input: data.input });
      }
    };

    constructor() {
      super();
      const style = new CSSStyleSheet();
      style.replaceSync(":host { display: block } :host([hidden]) { display: none } iframe { display: block; width: 100%; height: 600px; border: 0 }");
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [style];
      this.#frame.allow = "clipboard-write";
      root.append(this.#frame);
    }

    connectedCallback() {
      addEventListener("message", this.#hear);
      this.#sight.observe(this);
      this.#attributes.observe(this, { attributes: true });
    }

    disconnectedCallback() {
      removeEventListener("message", this.#hear);
      this.#sight.disconnect();
      this.#attributes.disconnect();
      // A frame that is moved starts blank again.
      this.#address = "";
      this.#isListening = false;
    }

    #load() {
      this.#frame.title = this.title || "fabricalc calculator";
      const scenario = this.getAttribute("link")?.replace(/^[^#]*#/, "") ?? `/${this.getAttribute("tool") ?? "size"}`;
      const { href, search, hash } = this.#addressOf(scenario);
      const frame = this.#frame.contentWindow;
      if (!this.#isWanted || href === this.#address) return;
      if (!this.#address) {
        // Setting `src` would add to the host's history.
        frame?.location.replace(href);
      } else if (this.#isListening) {
        const isNewScenario = scenario !== this.#scenario;
        frame?.postMessage(JSON.stringify({ fabricalc: "configure", query: search, link: hash, isNewScenario }), "*");
      } else {
        // This is tried again when it has started.
        return;
      }
      [this.#address, this.#scenario] = [href, scenario];
    }

    /**
     * @param {string} link
     * @returns {URL}
     */
    #addressOf(link) {
      const address = new URL(page);
      address.searchParams.set("hosted", "");
      for (const option of ["inputs", "theme"]) {
        const value = this.getAttribute(option);
        if (value !== null) address.searchParams.set(option, value);
      }
      const inputs = [...this.attributes].filter(({ name }) => !OWN.test(name));
      // A list that a link names twice is joined, whereas an attribute takes the place of the link's value.
      const [path, query = ""] = link.split(/\?(.*)/s);
      const key = (/** @type {string} */ name) => name.replaceAll("_", "-");
      const kept = query.split("&").filter((pair) => pair && !inputs.some(({ name }) => key(name) === key(pair.split("=")[0])));
      const added = inputs.map(({ name, value }) => `${encodeURIComponent(name)}=${encodeURIComponent(value || "on")}`);
      address.hash = inputs.length ? `${path}?${[...kept, ...added].join("&")}` : link;
      return address;
    }

    /**
     * @param {string} name
     * @param {unknown} detail
     */
    #raise(name, detail) {
      this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
    }
  }

  customElements.define(TAG, FabricCalc);
})();
