// <fabric-calc>: one fabricalc tool in any page. See docs/embedding.md.
// A classic script, so that a host on another origin needs no CORS headers to load it.

(() => {
  const TAG = "fabric-calc";
  if (customElements.get(TAG)) return;

  const page = new URL("embed.html", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  /** Attributes that `embed.html` takes as options. */
  const OPTIONS = ["inputs", "theme", "title", "parts", "reveal", "task", "goal", "guess", "vary", "student"];
  /** Other attributes that are not inputs of the tool. */
  const OWN = /^(tool|link|id|class|style|slot|lang|dir|hidden|role|tabindex|part)$|^(on|data-|aria-|_)/;
  /** How long a first calculator that does not answer may keep the others waiting. */
  const PATIENCE_MS = 15_000;

  /**
   * Settles once the first calculator to be seen has answered. The others then find its files in the browser's cache.
   * @type {Promise<unknown> | undefined}
   */
  let firstAnswer;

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
        if (entries.some((entry) => entry.isIntersecting)) this.#want();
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
      } else if (data?.fabricalc === "goal") {
        this.#raise("fabricalc-goal", { student: data.student, guesses: data.guesses, report: data.report });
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
      this.#frame.title = "fabricalc calculator";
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

    async #want() {
      if (firstAnswer) {
        await firstAnswer;
      } else {
        firstAnswer = new Promise((resolve) => {
          for (const news of ["fabricalc-result", "fabricalc-refusal"]) this.addEventListener(news, resolve, { once: true });
          setTimeout(resolve, PATIENCE_MS);
        });
      }
      this.#isWanted = true;
      this.#load();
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
      for (const option of OPTIONS) {
        const value = this.getAttribute(option);
        if (value !== null) address.searchParams.set(option, value);
      }
      const inputs = [...this.attributes].filter(({ name }) => !OWN.test(name) && !OPTIONS.includes(name));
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
