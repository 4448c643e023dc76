*** Settings ***
Documentation       One recipe edits named rows in a running Django admin, before and after an upgrade.
Library             Collections
Library             cssleuth.Library
Library             Admin.py
Suite Teardown      Stop Admin


*** Variables ***
${RECIPE}       ${OUTPUT DIR}/edit.yaml


*** Test Cases ***
A Recipe Learned On Django 3.2 Edits The Named Row
    ${site}=    Start Admin    3.2
    VAR    ${PRODUCTS}    ${site}/admin/shop/product/    scope=SUITE
    VAR    @{steps}
    ...    fill Username=robot    fill-secret password of the login form=ADMIN_PASSWORD    click Log in
    ...    fill Search={{product}}    press Enter    click Edit    in {{product}}
    ...    fill Price={{price}}    select Supplier={{supplier}}    click Save
    VAR    &{row}    product=Glass train    price=11    supplier=Works 12
    Discover Recipe    ${PRODUCTS}    ${RECIPE}    The product “Glass train” was changed successfully.
    ...    steps=${steps}    parameters=${row}
    Edit    Train 7    12    Works 5

The Same Recipe Edits Another On Django 5.2
    Start Admin    5.2
    Edit    Rake & hoe    13    Works 58
    ${stored}=    Stored Products
    VAR    &{wanted}    Glass train=11 from Works 12    Train 7=12 from Works 5
    ...    Rake & hoe=13 from Works 58    Train 70=10 from Works 1
    Dictionaries Should Be Equal    ${stored}    ${wanted}


*** Keywords ***
Edit
    [Arguments]    ${product}    ${price}    ${supplier}
    VAR    &{row}    product=${product}    price=${price}    supplier=${supplier}
    ${said}=    Extract Values    ${RECIPE}    ${PRODUCTS}    parameters=${row}    allow_env=ADMIN_PASSWORD
    Should Be Equal    ${said}[0]    The product “${product}” was changed successfully.
