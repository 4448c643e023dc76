*** Settings ***
Documentation       Discovered selectors, used by SeleniumLibrary in a real browser.
Library             cssleuth.Library
Library             SeleniumLibrary    run_on_failure=NONE
Library             Site.py
Suite Setup         Open The Shop
Suite Teardown      Run Keywords    Close All Browsers    Stop Site
Test Setup          Go To    ${SHOP}


*** Variables ***
# Naming the driver keeps Selenium from downloading one.
${DRIVER}       %{CSSLEUTH_TEST_DRIVER}
${RECIPE}       ${OUTPUT DIR}/mugs.yaml


*** Test Cases ***
Type, Click And Read
    ${page}=    Show Mugs    -Zoë 茶-
    ${names}=    Discover Selector    ${page}    Tin mug    -Zoë 茶-
    ${elements}=    Get WebElements    css:${names}
    Should Be Equal    ${{[e.text for e in $elements]}}    ${{["Tin mug", "Café cup", "-Zoë 茶-"]}}

A URL Is A Source
    ${button}=    Discover Target    ${SHOP}    Show mugs    static=yes    render=No    timeout=1 minute 10 seconds
    Click Button    css:${button}
    Page Should Contain Element    css:li.mug    limit=3

A Recipe Is Applied, Checked And Repaired
    ${page}=    Show Mugs    Clay mug
    Discover Recipe    ${page}    ${RECIPE}    Tin mug    Café cup    save_fixture=True
    ${report}=    Check Recipes    ${RECIPE}
    Should Be Equal    ${report}[counts][passed]    ${1}
    ${changed}=    Set Variable    ${{$page.replace('"name"', '"title"').replace("<b ", "<u ").replace("</b>", "</u>")}}
    Run Keyword And Expect Error    NoAnswerError: *missing*    Extract Values    ${RECIPE}    ${changed}
    Repair Recipe    ${RECIPE}    ${changed}    write=True
    ${names}=    Extract Values    ${RECIPE}    ${changed}
    Should Be Equal    ${names}    ${{["Tin mug", "Café cup", "Clay mug"]}}

Records Keep Their Rows
    ${page}=    Show Mugs    Clay mug
    Discover Recipe    ${page}    ${OUTPUT DIR}/rows.yaml    field=${{["name=Tin mug", "price=£6.00"]}}    all=True
    ${rows}=    Extract Records    ${OUTPUT DIR}/rows.yaml    ${page}
    Should Be Equal    ${rows}[2]    ${{{"name": "Clay mug", "price": "£9.50"}}}

Types Give Numbers
    ${page}=    Show Mugs    Clay mug
    Discover Recipe    ${page}    ${OUTPUT DIR}/typed.yaml    field=${{["name=Tin mug", "price=£6.00"]}}    all=True    type=price=number
    ${rows}=    Extract Typed Records    ${OUTPUT DIR}/typed.yaml    ${page}
    Should Be Equal    ${rows}[2]    ${{{"name": "Clay mug", "price": 9.5}}}
    ${prices}=    Extract Typed Values    ${OUTPUT DIR}/typed.yaml    ${page}    price
    Should Be Equal    ${prices}[2]    ${9.5}

Words Stand In For Examples
    ${supplier}=    Discover Selector    <dl><dt>Supplier</dt><dd class\="maker">Cato SA</dd></dl>    describe=supplier
    Should Be Equal    ${supplier}    .maker

No Selector Is Better Than A Wrong One
    Run Keyword And Expect Error    NoAnswerError: *Pay now*    Discover Target    <button>Clear</button>    Pay now
    Run Keyword And Expect Error    NoAnswerError: *shadow root*    Discover Target
    ...    <div><template shadowrootmode\="open"><button>Pay now</button></template></div>    Pay now


*** Keywords ***
Open The Shop
    ${site}=    Start Site
    VAR    ${SHOP}    ${site}/shop.html    scope=SUITE
    ${service}=    Evaluate    selenium.webdriver.ChromeService($DRIVER)    modules=selenium.webdriver
    Open Browser    about:blank    headlesschrome    service=${service}
    ...    options=add_argument("--no-sandbox"); add_argument("--disable-dev-shm-usage")

Show Mugs
    [Arguments]    ${engraving}
    ${page}=    Get Source
    ${field}=    Discover Target    ${page}    Name on the mug
    ${button}=    Discover Target    ${page}    Show mugs
    Input Text    css:${field}    ${engraving}
    Click Element    css:${button}
    ${page}=    Get Source
    RETURN    ${page}
