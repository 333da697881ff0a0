"""The Studio: staff make and change an exhibit in a browser.

`pages` draws it with NiceGUI. The rest is plain, blocking code over the commands' own functions.
"""
