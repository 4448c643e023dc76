version: 1
url: https://shop.example/teas
render: true
session:
  user_agent: 'Teabot/1'
  viewport: 390x844
  locale: de-CH
  origin: https://shop.example
  headers:
    - {name: Authorization, env: SHOP_TOKEN}
  basic_auth_env: SHOP_LOGIN
steps:
  - {click: 'Accept', optional: true, each_page: true}
  - {fill: 'Search', text: 'tea'}
  - {fill: 'Password', secret: SHOP_PASSWORD}
  - {press: Enter}
  - {select: 'Sort', option: 'Price'}
  - {wait_for: 'tea-list'}
  - {scroll: page, limit: 3}
  - {load_more: 'More'}
next: {selector: 'a.next', text: 'Next'}
rows: {within: ['tea-list'], selector: 'dt', siblings: true}
fields:
  name:
    within: ['tea-list']
    selector: 'a'
    remembered: {values: ['Assam', 'Sencha'], title: 'Teas', path: 'dt > a', attributes: 'teas', label: 'Teas', neighbours: 'price', position: 2}
  link: {within: ['tea-list'], selector: 'a', attribute: href, absolute: true}
  price:
    within: ['tea-list']
    selector: '.price'
    read: own-text
    after: 'Price:'
    before: 'a tin'
    pattern: '£[0-9.]+'
    profile: {count: [2, 2], shape: [number], length: [5, 5], template: '£9', label: 'Price'}
  heading:
    selector: 'h1'
    omit: '.badge'
    page: true
    cross_check:
      - {selector: 'meta[property="og:title"]', attribute: content}
  shop: {selector: 'script[type="application/ld+json"]', json: '@Store.name', optional: true, page: true}
fixtures:
  - page: 'every-key.fixtures/menu.page'
    expected: 'every-key.fixtures/menu.expected.json'
