"""The page, for `streamlit run app.py`. `gridsight serve` starts the same one."""

if __name__ == "__main__":  # not in a batch's worker processes, which import this file
    from gridsight.page.shell import show

    show()
